#ifdef SHADED
centroid in vec4 tint;
#endif
#if defined(BACK_LIGHTING) && !defined(PIXEL_LIGHTING)
in vec3 back_tint;
#endif
#ifdef TEXTURE
in vec2 uv;
uniform sampler2D image;
#endif
#ifdef FOG
in float depth;
#endif
out vec4 pixel;

void main() {
#ifdef SHADED
    pixel = tint;
#else
    pixel = COLOR;
#endif
#if defined(PIXEL_LIGHTING)
    pixel.rgb = min(pixel.rgb * light(), 1.0);
#elif defined(BACK_LIGHTING)
    if (!gl_FrontFacing) pixel.rgb = back_tint;
#endif
#if defined(MIPMAPS)
    // By area, as in software. GL's own choice, by the longer side, blurs a road a few metres ahead.
    vec2 size = vec2(textureSize(image, 0)), across = dFdx(uv) * size, down = dFdy(uv) * size;
    pixel *= textureLod(image, uv, 0.5 * log2(max(abs(across.x * down.y - across.y * down.x), 1.0)));
#elif defined(TEXTURE)
    pixel *= texture(image, uv);
#endif
#ifdef CUTOUT
    if (pixel.a < CUTOFF) discard;
#endif
#ifdef FOG
    float fog = clamp((depth - FOG_START) * FOG_RATE, 0.0, 1.0);
#ifdef ADDITIVE
    pixel.rgb *= 1.0 - fog;
#else
    pixel.rgb = mix(pixel.rgb, FOG_COLOR, fog);
#endif
#endif
}
