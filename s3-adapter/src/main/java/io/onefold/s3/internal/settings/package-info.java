/** The XML and the headers in which S3 states the settings of buckets and versions. Nothing here reaches the store. */
@NullMarked
package io.onefold.s3.internal.settings;

import org.jspecify.annotations.NullMarked;
