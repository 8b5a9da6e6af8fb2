package io.bloomkit.examples.shop;

import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;

/** Knows nothing of the guard. */
public interface ProductRepository extends JpaRepository<Product, Long> {
  /** Inserts rows without raising JPA's events. */
  @Modifying
  @Query(
      value = "INSERT INTO product (name) SELECT 'Used ' || name FROM product",
      nativeQuery = true)
  int addUsedCopies();
}
