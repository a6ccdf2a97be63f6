"""What the API and the gateway share: who is asking, which view answers, and how fresh it is."""
