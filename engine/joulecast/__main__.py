from joulecast.cli import main

main()
