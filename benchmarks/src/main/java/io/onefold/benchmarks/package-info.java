/**
 * JMH benchmarks, one class for each stage that data or metadata passes through. They may reach into the modules'
 * internal packages, and nothing depends on them.
 */
@NullMarked
package io.onefold.benchmarks;

import org.jspecify.annotations.NullMarked;
