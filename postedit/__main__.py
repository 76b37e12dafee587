from postedit.cli import main

main()
