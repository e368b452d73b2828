from syclspec.cli import main

main()
