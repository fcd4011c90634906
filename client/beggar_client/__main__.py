from beggar_client.cli import main

main(prog_name="beggar")
