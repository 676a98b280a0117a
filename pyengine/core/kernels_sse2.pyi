table: object  # a capsule that core/simd.pyx opens
