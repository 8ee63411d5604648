# The inputs on which a target has failed.
{}
