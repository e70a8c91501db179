"""What the recurrent networks share: layers, scaling, training and options."""
