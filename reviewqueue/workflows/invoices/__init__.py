"""What the invoice recipe needs beside the guards: the question for the model, learning, and samples."""
