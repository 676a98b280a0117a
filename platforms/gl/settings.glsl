// The Uniforms struct of core/render/gl_submit.pyx.
uniform vec4 settings[7];
#define SCALE settings[0].xy
#define DEPTH_SCALE settings[0].z
#define DEPTH_OFFSET settings[0].w
#define TO_SUN settings[1].xyz
#define FOG_START settings[1].w
#define SUNLIGHT settings[2].rgb
#define FOG_RATE settings[2].w
#define AMBIENT settings[3].rgb
#define CUTOFF settings[3].w
#define FOG_COLOR settings[4].rgb
#define COLOR settings[5]
#define W_SCALE settings[6].x
#define W_OFFSET settings[6].y
#define SCROLL settings[6].zw

#if defined(BILLBOARDS) || defined(QUADS) || defined(LIGHTING) || defined(COLORS)
#define SHADED
#endif
