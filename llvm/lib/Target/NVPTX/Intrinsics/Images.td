//===- Images.td - Textures and surfaces ----------------------------------===//
//
// Part of PTXFold. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Fetches, loads, stores and queries through a handle.
//
//===----------------------------------------------------------------------===//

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

foreach mode = ["", ".unified"] in
  foreach texel = ["f32", "s32", "u32"] in {
    defvar handles = !if(!empty(mode), "$h0, $h1", "$h0");
    defvar first = !if(!empty(mode), 2, 1);

    foreach g = !listconcat(Grids, Cubes) in {
      defvar isCube = !ne(!find(g.Name, "cube"), -1);
      defvar name = "tex" # mode # g.Name;
      defvar operands =
          " {$d}, [" # handles # ", " # Padded<first, g.Coordinates>.Text # "]";
      defvar next = !add(first, g.Coordinates);
      defvar nameTail = ".v4" # texel # ".f32";
      defvar tail = g.Modifier # ".v4." # texel # ".f32" # operands;

      def : Row<name # nameTail, "tex" # tail>;
      def : Row<name # ".level" # nameTail, "tex.level" # tail # ", $r" # next>;
      if !not(isCube) then
        def : Row<name # ".v4" # texel # ".s32",
                  "tex" # g.Modifier # ".v4." # texel # ".s32" # operands>;
      if !not(!and(isCube, !empty(mode))) then
        def : Row<name # ".grad" # nameTail,
                  "tex.grad" # tail # ", " # Padded<next, g.Dimensions>.Text #
                  ", " # Padded<!add(next, g.Dimensions), g.Dimensions>.Text,
                  !if(isCube, "sm_20/4.3", "")>;
    }

    foreach component = [".r", ".g", ".b", ".a"] in
      def : Row<"tld4" # mode # component # ".2d.v4" # texel # ".f32",
                "tld4" # component # ".2d.v4." # texel # ".f32 {$d}, [" #
                handles # ", " # Vector<first, 2>.Text # "]">;
  }

//===----------------------------------------------------------------------===//
// Surfaces
//===----------------------------------------------------------------------===//

foreach g = Grids in
  foreach lanes = [1, 2, 4] in
    foreach width = !if(!eq(lanes, 4), [8, 16, 32], [8, 16, 32, 64]) in
      foreach bounds = [".clamp", ".trap", ".zero"] in {
        defvar vector = !if(!eq(lanes, 1), "", "v" # lanes);
        defvar name = g.Name # "." # vector # "i" # width # bounds;
        defvar modifiers = g.Modifier # !if(!empty(vector), "", "." # vector) #
                           ".b" # width # bounds;
        defvar texel = "[$h0, " # Padded<1, g.Coordinates>.Text # "]";
        defvar store = modifiers # " " # texel # ", " #
                       Vector<!add(g.Coordinates, 1), lanes>.Text;

        def : Row<"suld" # name, "suld.b" # modifiers # " {$d}, " # texel>;
        def : Row<"sust.b" # name, "sust.b" # store>;
        if !and(!eq(bounds, ".trap"), !ne(width, 64)) then
          def : Row<"sust.p" # name, "sust.p" # store>;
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
