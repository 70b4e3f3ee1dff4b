from marla.cli.main import main

main()
