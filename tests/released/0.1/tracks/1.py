class Coin(pe.GameObject):
    def on_placed(self, marker: pe.TrackMarker) -> None:  # .label .position .yaw .t .offset .attributes
        self.show(pe.Mesh.sphere(), pe.Material(color="gold"))
        self.value = marker.attributes.get("value", 1)  # from data-value


track = pe.Track.from_svg("circuit.svg", style=pe.RoadStyle(verge="tan", kerb=("black", "yellow")))
game.spawn(track)
track.spawn_objects(game, {"coin": Coin})  # or a function of (game, marker); an unknown label is an error
