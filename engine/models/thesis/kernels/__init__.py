"""The Gibbs sampler, compiled. `sweep` lists its eight steps; sticks and clusters are numbered from 0."""
