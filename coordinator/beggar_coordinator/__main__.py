from beggar_coordinator.cli import main

main(prog_name="beggar-coordinator")
