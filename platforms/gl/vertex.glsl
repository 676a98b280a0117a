// The same steps as core/render/kernels/vertices.pxi. The picture is drawn top row first.
#ifdef SHADED
centroid out vec4 tint;
#endif
#if defined(PIXEL_LIGHTING)
out vec3 surface, surface_normal;
#elif defined(BACK_LIGHTING)
out vec3 back_tint;
#endif
#ifdef TEXTURE
out vec2 uv;
#endif
#ifdef FOG
out float depth;
#endif

invariant gl_Position;  // a glow lies on a surface that another program drew

void project(vec3 view) {
    gl_Position = vec4(view.xy * SCALE, view.z * DEPTH_SCALE + DEPTH_OFFSET, view.z * W_SCALE + W_OFFSET);
#ifdef PIXEL_LIGHTING
    surface = view;
#endif
#ifdef FOG
    depth = view.z;
#endif
}

#if defined(BILLBOARDS) || defined(QUADS)

layout(location = 0) in vec4 place;
layout(location = 1) in vec4 shape;
layout(location = 2) in vec4 color;

void main() {
#ifdef LINES
    vec2 corner = vec2(gl_VertexID);
#else
    vec2 corner = vec2(gl_VertexID >> 1, gl_VertexID & 1);
#endif
    tint = color;
#ifdef QUADS
    // A hair up and left, so that a pixel centre on an edge goes to the top and left ones.
    gl_Position = vec4((mix(place.xy, place.zw, corner) - 1.0 / 128.0) * SCALE - 1.0, 0.0, 1.0);
    corner = mix(shape.xy, shape.zw, corner);
#else
    vec2 reach = vec2(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y);
    project(vec3(place.xy + reach.x * shape.xy + reach.y * vec2(-shape.y, shape.x), place.z));
#endif
#ifdef TEXTURE
    uv = corner;
#endif
}

#else

layout(location = 0) in ivec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 mesh_uv;
layout(location = 3) in vec4 color;
layout(location = 4) in ivec4 row_x;  // a Placement from here on
layout(location = 5) in ivec4 row_y;
layout(location = 6) in ivec4 row_depth;
layout(location = 7) in ivec4 anchor;
layout(location = 8) in mat3 normal_rows;

#ifdef FIXED
// A 16.16 dot product, rounded once. There are no 64-bit integers, so the products are taken by halves.
float times(ivec4 row, ivec3 v) {
    uvec3 low = uvec3(row.xyz & 0xFFFF) * uvec3(v & 0xFFFF), rest = low & 0xFFFFu;
    ivec3 whole = (row.xyz >> 16) * v + (row.xyz & 0xFFFF) * (v >> 16) + ivec3(low >> 16);
    int carry = int((rest.x + rest.y + rest.z + 0x8000u) >> 16);
    return float(whole.x + whole.y + whole.z + carry + row.w) / 65536.0;
}
#else
float times(ivec4 row, ivec3 v) {
    return dot(intBitsToFloat(row), vec4(v, 1.0));
}
#endif

void main() {
    ivec3 v = position - anchor.xyz;
#ifdef FIXED
    v >>= ivec3(anchor.w, anchor.w >> 8, anchor.w >> 16) & 31;
#endif
    project(vec3(times(row_x, v), times(row_y, v), times(row_depth, v)));
#ifdef TEXTURE
    uv = mesh_uv + SCROLL;
#endif
#ifdef SHADED
    tint = COLOR;
#endif
#if defined(ALPHA_ONLY)
    tint.a *= color.a;
#elif defined(COLORS)
    tint *= color;
#endif
#ifdef PIXEL_LIGHTING
    surface_normal = normal * normal_rows;
#endif
#ifdef LIGHTING
    vec3 facing = normal * normal_rows;
    float cosine = dot(facing, TO_SUN) * inversesqrt(max(dot(facing, facing), 1e-30));
#ifdef BACK_LIGHTING
    back_tint = min(tint.rgb * (AMBIENT + SUNLIGHT * max(-cosine, 0.0)), 1.0);
#endif
    tint.rgb = min(tint.rgb * (AMBIENT + SUNLIGHT * max(cosine, 0.0)), 1.0);
#endif
}

#endif
