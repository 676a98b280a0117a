table: object  # a capsule that core/base/simd.pyx opens
