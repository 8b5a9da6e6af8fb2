package io.bloomkit.spring;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;
import org.hibernate.annotations.SQLDelete;
import org.hibernate.annotations.SQLRestriction;
import org.hibernate.annotations.SoftDelete;

/** The mappings that the tests write. */
final class Entities {
  private Entities() {}

  @Entity(name = "Book")
  static class Book {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    Long id;

    @OneToMany(mappedBy = "book", cascade = CascadeType.ALL, orphanRemoval = true)
    List<Chapter> chapters = new ArrayList<>();

    @OneToMany(mappedBy = "book", cascade = CascadeType.ALL)
    @OnDelete(action = OnDeleteAction.CASCADE)
    List<Review> reviews = new ArrayList<>();

    Chapter addChapter() {
      Chapter chapter = new Chapter();
      chapter.book = this;
      chapters.add(chapter);
      return chapter;
    }
  }

  @Entity(name = "Comic")
  static class Comic extends Book {}

  /** Its id comes from a sequence, so its insert waits for a flush. */
  @Entity(name = "Chapter")
  static class Chapter {
    @Id @GeneratedValue Long id;
    @ManyToOne Book book;
  }

  /** The database deletes it with its book. */
  @Entity(name = "Review")
  static class Review {
    @Id @GeneratedValue Long id;
    @ManyToOne Book book;
  }

  /** A delete only marks it, and a filter that is on by default leaves marked ones out. */
  @Entity(name = "Draft")
  @SQLDelete(sql = "UPDATE Draft SET archived = TRUE WHERE id = ?")
  @FilterDef(name = "current", defaultCondition = "archived = FALSE", autoEnabled = true)
  @Filter(name = "current")
  static class Draft {
    @Id Long id;
    boolean archived;
  }

  @Entity(name = "Note")
  @SoftDelete
  static class Note {
    @Id @GeneratedValue Long id;
  }

  @Embeddable
  record Place(int aisle, int slot) implements Serializable {}

  @Entity(name = "Shelf")
  static class Shelf {
    @EmbeddedId Place place;
  }

  @Entity(name = "Post")
  @SQLRestriction("visible = TRUE")
  static class Post {
    @Id @GeneratedValue Long id;
    boolean visible;
  }

  /** Has no version, so an update can undo another transaction's rename. */
  @Entity(name = "Person")
  static class Person {
    @Id @GeneratedValue Long number;
    String name;
    Integer badge;
    boolean active;
  }

  @Entity(name = "Team")
  static class Team {
    @Id @GeneratedValue UUID id;
    @Version long version;
    String name;
  }
}
