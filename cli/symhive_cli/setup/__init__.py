"""`symhive setup` and `symhive uninstall`: the files of each client, and careful changes to them."""
