"""What tests in every folder share: real servers, a scripted model and small documents."""
