package io.bloomkit.examples.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;

import io.bloomkit.redis.Server;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.RequestBuilder;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.context.WebApplicationContext;

@SpringBootTest
class ShopTest {
  @Autowired WebApplicationContext shop;

  private String send(RequestBuilder request) throws Exception {
    MockMvc web = MockMvcBuilders.webAppContextSetup(shop).build();
    return web.perform(request).andReturn().getResponse().getContentAsString();
  }

  @Test
  void usernameCheckFollowsRenamesAndDeletesAndSeesAFixture() throws Exception {
    Server.await("the guards", () -> send(get("/actuator/health")).split("ARMED", -1).length == 3);
    assertEquals("false", send(get("/taken/ada")));
    String id = send(post("/accounts/ada"));
    assertEquals("true", send(get("/taken/ada")));
    send(put("/accounts/" + id + "/grace"));
    assertEquals("false true", send(get("/taken/ada")) + " " + send(get("/taken/grace")));
    assertTrue(send(get("/accounts/" + id)).contains("grace"));
    send(delete("/accounts/" + id));
    assertEquals("false", send(get("/taken/grace")));
    assertTrue(send(get("/actuator/metrics/bloomkit.guard.finds")).contains("\"value\":0.0"));

    new JdbcTemplate(shop.getBean(DataSource.class))
        .execute("INSERT INTO account (id, username) VALUES (-1, 'alan')");
    assertEquals("true", send(get("/taken/alan")));
    assertTrue(send(get("/actuator/health")).contains("\"status\":\"UP\""));
  }
}
