class Crate(pe.GameObject):
    def on_collision(self, contact):  # .other .point .normal .impulse; also on_collision_end
        if contact.impulse > 20:
            self.destroy()


game.spawn(position=(0, -1, 0), body=pe.Body.box((50, 2, 50), static=True))
crate = game.spawn(pe.Mesh.cube(), position=(0, 5, 0), body=pe.Body.box(1, mass=3), cls=Crate)
crate.body.apply_impulse((6, 0, 0))
