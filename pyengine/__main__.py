from pyengine.devtools.cli.main import main

main()
