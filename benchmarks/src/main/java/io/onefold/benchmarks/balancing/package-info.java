/** Measures the balancer on generated systems. {@code benchmarks/balancing} prints the results as Markdown tables. */
@NullMarked
package io.onefold.benchmarks.balancing;

import org.jspecify.annotations.NullMarked;
