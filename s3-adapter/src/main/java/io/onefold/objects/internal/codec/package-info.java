/**
 * The numbers, strings and references that every stored format of the object store is made of.
 * Reading checks every length, so bad bytes give a typed error.
 */
@NullMarked
package io.onefold.objects.internal.codec;

import org.jspecify.annotations.NullMarked;
