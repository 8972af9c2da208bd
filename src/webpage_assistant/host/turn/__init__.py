"""One answer in a chat that has links: what became of each link, and what the model gets on each round."""
