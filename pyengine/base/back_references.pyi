# `obj.game`, `obj.body` and `vehicle.race` hand a script something from a package above their own. The code that
# holds these only passes them on; this stub gives them their types, for editors and type checkers.
from pyengine.game import Game as Game
from pyengine.physics.rigid_body import RigidBody as RigidBody
from pyengine.racing.race import Race as Race
