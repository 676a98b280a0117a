model = pe.load_model("fox.glb")
print(model.clips, model.nodes)

fox = game.spawn(model)
fox.animation.play("Walk")
fox.animation.play("Run", fade=0.3)
game.spawn(hat, parent=fox.node("Head"))

car = game.spawn(pe.load_model("car.glb"))
car.node("wheel_left").pitch -= 20
