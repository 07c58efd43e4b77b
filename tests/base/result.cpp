#include <npc/result.hpp>

#include "support/catch.hpp"

#include <memory>
#include <type_traits>

using namespace npc;

TEST_CASE("A result holds a value or an error") {
  const Result<std::string> good = std::string("sheep");
  const Result<std::string> bad = Error{ErrorCode::OffMap, "no floor"};
  REQUIRE(good);
  CHECK(*good == "sheep");
  CHECK(good->size() == 5);
  REQUIRE_FALSE(bad);
  CHECK(bad.error().code == ErrorCode::OffMap);
  CHECK(bad.error().message == "no floor");
}

TEST_CASE("A result tests true for success, whatever its value") {
  CHECK(Result<bool>(false));
  CHECK(Result<void>());
  CHECK_FALSE(Result<void>(Error{}));
}

TEST_CASE("A temporary result gives up its value, so a loop over it cannot dangle") {
  STATIC_REQUIRE(std::is_same_v<decltype(Result<std::string>("").value()), std::string>);
  STATIC_REQUIRE(std::is_same_v<decltype(*Result<std::string>("")), std::string>);
  CHECK(*Result<std::unique_ptr<int>>(std::make_unique<int>(3)).value() == 3);
}
