"""What ties competitions to the club that hosts them."""
