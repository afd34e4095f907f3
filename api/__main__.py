from gadgetry.cli.app import main

main()
