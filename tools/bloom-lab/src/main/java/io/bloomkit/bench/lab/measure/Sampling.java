package io.bloomkit.bench.lab.measure;

import java.util.OptionalDouble;

/**
 * How closely the user wants to measure.
 *
 * @param precision how far an interval may reach each way, as a share of the rate
 * @param tolerance the relative error that a verdict of "holds" rules out
 * @param confidence the chance that all intervals are right together
 */
public record Sampling(OptionalDouble precision, double tolerance, double confidence, long seed) {}
