from neverwho.cli.main import main

main()
