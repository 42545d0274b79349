"""Who is calling, whether they may, and the routes by which people come by an account and look after it."""
