/**
 * S3's digests and checksums.
 * CRCs of parts are joined by arithmetic, without reading the data.
 */
@NullMarked
package io.onefold.objects.internal.checksum;

import org.jspecify.annotations.NullMarked;
