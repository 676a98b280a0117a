"""FBX, COLLADA and the other formats that Assimp reads."""
