//===- Images.td - Textures and surfaces ----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fetches, loads, stores and queries through a handle.
//
//===----------------------------------------------------------------------===//

// Images.cpp turns the first into the second.
def : Row<"texsurf.handle", "">;
def : Row<"texsurf.handle.internal", "mov.u64 $d, $h0">;

class Geometry<string name, bit layered, int dimensions> {
  string Name = "." # name # !if(layered, ".array", "");
  string Modifier = "." # !if(layered, "a", "") # name;
  int Dimensions = dimensions;
  // An array's layer comes first.
  int Coordinates = !add(dimensions, layered);
}

defvar Grids = [Geometry<"1d", false, 1>, Geometry<"1d", true, 1>,
                Geometry<"2d", false, 2>, Geometry<"2d", true, 2>,
                Geometry<"3d", false, 3>];
defvar Cubes = [Geometry<"cube", false, 3>, Geometry<"cube", true, 3>];

// PTX has no vector of three, and ignores the fourth element.
class Padded<int first, int count> {
  string Text = "{" # Registers<first, count>.Text #
                !if(!eq(count, 3), ", $r" # !add(first, 2), "") # "}";
}

//===----------------------------------------------------------------------===//
// Textures. Outside unified mode, a sampler follows the texture.
//===----------------------------------------------------------------------===//

// ptxas accepts some fetches with a sampler in either texture mode. In the
// unified mode, it rejects the others or crashes on them.
class Fetch<string name, string types, string ptx>
    : Row<name # types,
          !cond(!ne(!find(name, "unified"), -1) : "$(mode|unified=)",
                !or(!ne(!find(name, "array"), -1),
                    IsOneOf<name,
                            ["tex.cube", "tex.3d.level", "tex.3d.grad"]>.Holds)
                    : "$(mode|independent=)",
                true : "$(mode|independent=|unified=$needs(sm_20/4.3))") # ptx>;

foreach mode = ["", ".unified"] in
  foreach texel = ["f32", "s32", "u32"] in {
    defvar handles = !if(!empty(mode), "$h0, $h1", "$h0");
    defvar first = !if(!empty(mode), 2, 1);
    defvar types = ".v4" # texel # ".f32";

    foreach g = !listconcat(Grids, Cubes) in {
      defvar isCube = !ne(!find(g.Name, "cube"), -1);
      defvar name = "tex" # mode # g.Name;
      defvar operands =
          " {$d}, [" # handles # ", " # Padded<first, g.Coordinates>.Text # "]";
      defvar next = !add(first, g.Coordinates);
      defvar tail = g.Modifier # ".v4." # texel # ".f32" # operands;

      def : Fetch<name, types, "tex" # tail>;
      def : Fetch<name # ".level", types, "tex.level" # tail # ", $r" # next>;
      if !not(isCube) then
        def : Fetch<name, ".v4" # texel # ".s32",
                    "tex" # g.Modifier # ".v4." # texel # ".s32" # operands>;
      if !not(!and(isCube, !empty(mode))) then
        let Needs = !if(isCube, "sm_20/4.3", "") in
        def : Fetch<name # ".grad", types,
                    "tex.grad" # tail # ", " # Padded<next, g.Dimensions>.Text #
                    ", " # Padded<!add(next, g.Dimensions), g.Dimensions>.Text>;
    }

    foreach component = [".r", ".g", ".b", ".a"] in
      def : Fetch<"tld4" # mode # component # ".2d", types,
                  "tld4" # component # ".2d.v4." # texel # ".f32 {$d}, [" #
                  handles # ", " # Vector<first, 2>.Text # "]">;
  }

//===----------------------------------------------------------------------===//
// Surfaces
//===----------------------------------------------------------------------===//

// A formatted store takes only words, so narrower values are zero-extended.
class WidenedStore<string head, int first, int lanes, int width> {
  defvar words = !foreach(i, !range(lanes), "%word" # i);
  defvar extend = !foreach(i, !range(lanes),
                           "cvt.u32.u" # width # " " # words[i] # ", $r" #
                           !add(first, i) # "; ");
  string Text = "{ .reg .b32 %word<4>; " # !interleave(extend, "") # head #
                "{" # !interleave(words, ", ") # "}; }";
}

foreach g = Grids in
  foreach lanes = [1, 2, 4] in
    foreach width = !if(!eq(lanes, 4), [8, 16, 32], [8, 16, 32, 64]) in
      foreach bounds = [".clamp", ".trap", ".zero"] in {
        defvar vector = !if(!eq(lanes, 1), "", "v" # lanes);
        defvar name = g.Name # "." # vector # "i" # width # bounds;
        defvar shape = g.Modifier # !if(!empty(vector), "", "." # vector);
        defvar modifiers = shape # ".b" # width # bounds;
        defvar texel = "[$h0, " # Padded<1, g.Coordinates>.Text # "]";
        defvar first = !add(g.Coordinates, 1);
        defvar values = Vector<first, lanes>.Text;
        defvar formatted = "sust.p" # shape # ".b32.trap " # texel # ", ";

        def : Row<"suld" # name, "suld.b" # modifiers # " {$d}, " # texel>;
        def : Row<"sust.b" # name,
                  "sust.b" # modifiers # " " # texel # ", " # values>;
        if !and(!eq(bounds, ".trap"), !ne(width, 64)) then
          def : Row<"sust.p" # name,
                    !if(!eq(width, 32), formatted # values,
                        WidenedStore<formatted, first, lanes, width>.Text),
                    !if(!eq(g.Coordinates, g.Dimensions), "", "sm_20/4.1")>;
      }

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

class Query<string op, string property, string needs = "">
    : Row<op # "." # property, op # "." # property # ".b32 $d, [$h0]", needs>;

foreach op = ["txq", "suq"] in {
  foreach property = ["width", "height", "depth", "channel_order",
                      "channel_data_type"] in
    def : Query<op, property>;
  def : Query<op, "array_size", "sm_20/4.1">;
}
foreach property = ["num_samples", "num_mipmap_levels"] in
  def : Query<"txq", property, "sm_20/4.1">;

foreach type = [["texture", "texref"], ["sampler", "samplerref"],
                ["surface", "surfref"]] in
  def : Row<"istypep." # type[0], "istypep." # type[1] # " $d, $r0",
            "sm_30/4.0">;
