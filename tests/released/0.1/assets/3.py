title = pe.Font("title.ttf", size=20)  # or .otf; letters="0123456789:." makes its texture smaller
small = pe.Font("small.fnt")  # BMFont, text format
digits = pe.Font("digits.png", cell=(8, 12), letters="0123456789", proportional=True)
game.hud.text("Lap 2\nof 3", font=title, align="center")
title.measure("Lap 2")  # width and height, in the HUD's units
