"""How much may be asked for. Each limit is checked before the work that it bounds; docs/limits.md states them."""

FILE_BYTES = 256 * 2**20
TEXT_BYTES = 128 * 2**20  # OBJ, MTL, SVG, grid maps and BMFont
TOML_BYTES = 2**20
NESTING = 100  # of XML elements, with <use> expanded, and of TOML tables and lists

TEXTURE_SIDE = 4096
HEIGHTS = 4097**2  # in one heightmap, of any shape
TEXELS = 16 * TEXTURE_SIDE**2  # in all the images of one model or font
SOUND_SAMPLES = 2**27  # over all channels

VERTICES = 2_000_000  # these count each use of a mesh in one model
TRIANGLES = 4_000_000
PARTS = 20_000
NODES = 100_000
MODEL_NUMBERS = 2**26  # in the vertices, skins and clips of a glTF file
CORNERS = 10_000  # of one face; cutting it up takes quadratic time

LINE_POINTS, LINE_WIDTH = 10_000, 64  # of a line_texture
GRID_SIDE = 4096
WALL_FACES = 2_000_000
DOORS = 10_000

ELEMENTS = 100_000  # with subpaths; these two count the copies that <use> makes
DRAWN_CHARACTERS = 16 * 2**20  # in the attributes of shapes and groups
ENTITY_CHARACTERS = 32 * 2**20  # that a DOCTYPE may add
SUBPATHS = 2_000  # of a road or an obstacle
ROAD_METRES = 1_000_000
CROSSINGS = 200
FEATURES = 1000  # of a circuit
CURVE_POINTS = 200_000  # of a road in space
ROAD_NEIGHBOURS = 20_000_000  # pairs of a road's cross-sections that lie in one square as wide as half the road

PARTICLES = 2**24  # of one emitter

ARRAY_NUMBERS = 2**28  # in any one array that a script hands over
