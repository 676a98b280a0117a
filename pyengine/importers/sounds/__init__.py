"""WAV, Ogg Vorbis and MP3."""
