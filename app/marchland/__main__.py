from marchland.cli import main

main()
