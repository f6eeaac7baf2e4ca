//===- Session.cpp - What the probe leaves for ptxfold-time ---------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Launches and outcomes are stored as YAML.
//
//===----------------------------------------------------------------------===//

#include "Session.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;
using namespace ptxfold;
using namespace ptxfold::timing;

LLVM_YAML_IS_SEQUENCE_VECTOR(Region)
LLVM_YAML_IS_SEQUENCE_VECTOR(FunctionAttribute)

template <> struct yaml::MappingTraits<Region> {
  static void mapping(IO &Map, Region &R) {
    Map.mapRequired("address", R.Address);
    Map.mapRequired("size", R.Size);
    Map.mapRequired("variable", R.Variable);
    Map.mapRequired("description", R.Description);
    Map.mapRequired("blocks", R.Blocks);
  }
};

template <> struct yaml::MappingTraits<FunctionAttribute> {
  static void mapping(IO &Map, FunctionAttribute &Attribute) {
    Map.mapRequired("kind", Attribute.Kind);
    Map.mapRequired("value", Attribute.Value);
  }
};

template <> struct yaml::MappingTraits<SavedLaunch> {
  static void mapping(IO &Map, SavedLaunch &L) {
    Map.mapRequired("kernel", L.Kernel);
    Map.mapRequired("obstacle", L.Obstacle);
    Map.mapRequired("gpu", L.GPU);
    Map.mapRequired("units", L.Units);
    Map.mapRequired("relocatable", L.Relocatable);
    Map.mapRequired("device-runtime", L.NeedsDeviceRuntime);
    Map.mapRequired("checksum", L.Checksum);
    Map.mapRequired("target", L.Target);
    Map.mapRequired("chosen", L.Chosen);
    Map.mapRequired("has-twin", L.HasTwin);
    Map.mapRequired("twin", L.Twin);
    Map.mapRequired("copies", L.Copies);
    Map.mapRequired("floats", L.Floats);
    Map.mapRequired("grid", L.Grid);
    Map.mapRequired("block", L.Block);
    Map.mapRequired("cluster", L.Cluster);
    Map.mapRequired("shared", L.SharedBytes);
    Map.mapRequired("cooperative", L.Cooperative);
    Map.mapRequired("stack", L.StackBytes);
    Map.mapRequired("attributes", L.Attributes);
    Map.mapRequired("arguments", L.Arguments);
    Map.mapRequired("regions", L.Regions);
  }
};

template <> struct yaml::MappingTraits<Outcome> {
  static void mapping(IO &Map, Outcome &Found) {
    int Result = int(Found.Result);
    Map.mapRequired("result", Result);
    Found.Result = Verdict(Result);
    Map.mapRequired("detail", Found.Detail);
    Map.mapRequired("gpu", Found.GPU);
    Map.mapRequired("timed", Found.Timed);
    Map.mapRequired("ours", Found.Ours);
    Map.mapRequired("theirs", Found.Theirs);
    Map.mapRequired("theirs-again", Found.TheirsAgain);
    Map.mapRequired("twin", Found.Twin);
    Map.mapRequired("twin-registers", Found.TwinRegisters);
    Map.mapRequired("our-registers", Found.OurRegisters);
    Map.mapRequired("their-registers", Found.TheirRegisters);
  }
};

Error Session::store(const Twine &Name, StringRef Contents) const {
  if (sys::fs::exists(path(Name)))
    return Error::success();
  int64_t Size = Contents.size();
  if (Shared->DiskLeft.fetch_sub(Size) >= Size)
    return write(Name, Contents);
  Shared->DiskLeft += Size;
  return createStringError("saving it would exceed --disk-limit");
}

Expected<Session> Session::open(StringRef Folder, bool Create) {
  Session S(Folder);
  if (Error Failure = S.map<Settings>("settings", Create).moveInto(S.Shared))
    return Failure;
  return S;
}

Expected<Tally *> Session::tally(unsigned Group, bool Create) const {
  return map<Tally>(Twine(Group) + ".tally", Create);
}

template <typename T>
Error Session::saveYAML(const Twine &Name, T &Value) const {
  std::string Text;
  raw_string_ostream OS(Text);
  yaml::Output Writer(OS);
  Writer << Value;
  return write(Name, Text);
}

template <typename T>
Error Session::loadYAML(const Twine &Name, T &Value) const {
  Expected<std::string> Text = read(Name);
  if (!Text)
    return Text.takeError();
  yaml::Input Reader(*Text);
  Reader >> Value;
  return Reader.error() ? createFileError(path(Name), Reader.error())
                        : Error::success();
}

Error Session::save(unsigned Group, SavedLaunch Launch) const {
  return saveYAML(Twine(Group) + ".launch", Launch);
}

Error Session::save(unsigned Group, Outcome Found) const {
  return saveYAML(Twine(Group) + ".outcome", Found);
}

Error Session::load(unsigned Group, SavedLaunch &Launch) const {
  return loadYAML(Twine(Group) + ".launch", Launch);
}

Error Session::load(unsigned Group, Outcome &Found) const {
  return loadYAML(Twine(Group) + ".outcome", Found);
}
