data = pe.Resources(Path(__file__).parent / "data")
world = data.world("meadow")  # data.worlds lists them
track = world.load("circuit.svg", pe.Track.from_svg, width=14)
car, tar = world.model("car.obj"), world.texture("road/asphalt.png", mipmaps=True)
