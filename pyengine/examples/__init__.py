"""Games that show the engine. Each has a `setup(game)`, and uses only the public interface."""
