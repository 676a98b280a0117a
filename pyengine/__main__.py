from pyengine.cli.main import main

main()
