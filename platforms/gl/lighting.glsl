// The sums of core/render/kernels/lighting.pxi, for each pixel, and the sun's shadow.
#ifdef PIXEL_LIGHTING
in vec3 surface, surface_normal;
uniform vec4 lighting[4 + 3 * 16];  // the Lighting struct of core/render/gl_submit.pyx
#define LAMP_COUNT int(lighting[0].x)
#define SHADOW_TEXEL lighting[0].y

#ifdef SHADOWS
uniform highp sampler2DShadow shadow_map;

float in_sun(vec3 normal) {
    // Lifted off the surface, which would otherwise shade itself.
    vec4 from = vec4(surface + (normal * 2.0 + TO_SUN) * SHADOW_TEXEL, 1.0);
    vec3 at = vec3(dot(lighting[1], from), dot(lighting[2], from), dot(lighting[3], from));
    vec2 reach = 0.6 / vec2(textureSize(shadow_map, 0));
    float lit = texture(shadow_map, at + vec3(reach, 0.0)) + texture(shadow_map, at - vec3(reach, 0.0));
    reach.x = -reach.x;
    lit += texture(shadow_map, at + vec3(reach, 0.0)) + texture(shadow_map, at - vec3(reach, 0.0));
    vec3 from_middle = abs(at - 0.5);
    return mix(lit / 4.0, 1.0, smoothstep(0.45, 0.5, max(max(from_middle.x, from_middle.y), from_middle.z)));
}
#else
#define in_sun(normal) 1.0
#endif

vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-30));
}

float reflected(vec3 normal, vec3 to_light) {
    float facing = max(dot(normal, to_light), 0.0);
#ifdef HIGHLIGHTS
    vec3 to_eye = W_SCALE == 0.0 ? vec3(0.0, 0.0, -1.0) : -unit(surface);
    return pow(max(dot(normal, unit(to_light + to_eye)), 1e-3), 32.0) * min(4.0 * facing, 1.0);
#else
    return facing;
#endif
}

vec3 light() {
    vec3 normal = unit(surface_normal), lamps = vec3(0.0);
#ifdef BACK_LIGHTING
    if (!gl_FrontFacing) normal = -normal;
#endif
    for (int i = 4; i < 4 + 3 * LAMP_COUNT; i += 3) {
        vec4 place = lighting[i], color = lighting[i + 1], cone = lighting[i + 2];
        vec3 way = place.xyz - surface;
        float share = max(1.0 - dot(way, way) / (place.w * place.w), 0.0);
        way = unit(way);
        share *= share * clamp((-dot(way, cone.xyz) - cone.w) * color.w, 0.0, 1.0);
        lamps += color.rgb * share * reflected(normal, way);
    }
    vec3 sun = SUNLIGHT * reflected(normal, TO_SUN);
#if defined(HIGHLIGHTS)
    return sun * in_sun(normal) + lamps;
#elif defined(OVER_BAKED)
    return 1.0 + (lamps - sun * (1.0 - in_sun(normal))) / max(AMBIENT + sun, 1.0 / 32.0);
#else
    return AMBIENT + sun * in_sun(normal) + lamps;
#endif
}
#endif
