#include "base/os.h"

#include <cstdlib>

#include "base/file.h"
#include "test/support.h"

namespace gocl {
namespace {

// A folder of the test's own stands in for /sys/fs/cgroup.
class CpuQuota : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(mount_.data()), nullptr); }
  void TearDown() override { remove_folder(mount_); }

  void write(const std::string& name, std::string_view text) {
    make_folders(folder_of(mount_ + name));
    write_file(mount_ + name, text);
  }

  uint64_t quota_of(std::string_view membership) {
    write("/membership", membership);
    return os::cpu_quota(mount_, mount_ + "/membership");
  }

  std::string mount_ = testing::TempDir() + "cgroup-XXXXXX";
};

TEST_F(CpuQuota, IsRoundedUp) {
  for (auto [text, cores] :
       {std::pair("1000 100000\n", 1U), {"200000 100000\n", 2U}, {"200001 100000\n", 3U}}) {
    write("/cpu.max", text);
    EXPECT_EQ(quota_of("0::/\n"), cores) << text;
  }
}

TEST_F(CpuQuota, IsTheTightestOnThePath) {
  write("/a/cpu.max", "800000 100000\n");
  write("/a/b/cpu.max", "300000 100000\n");
  write("/a/b/c:d/cpu.max", "max 100000\n");
  write("/other/cpu.max", "100000 100000\n");
  EXPECT_EQ(quota_of("0::/a/b/c:d\n"), 3U);
  EXPECT_EQ(quota_of("0::/a\n"), 8U);
}

TEST_F(CpuQuota, ReadsVersion1) {
  for (auto [group, quota] : {std::pair("", "250000\n"), {"/free", "-1\n"}, {"/tight", "50000\n"}}) {
    write(cat({"/cpu", group, "/cpu.cfs_quota_us"}), quota);
    write(cat({"/cpu", group, "/cpu.cfs_period_us"}), "50000\n");
  }
  EXPECT_EQ(quota_of("12:cpuset:/tight\n3:cpu,cpuacct:/free\n0::/\n"), 5U);
  EXPECT_EQ(quota_of("3:cpuacct,cpu:/tight\n"), 1U);
  // A container's own group is its root, though the path is the host's.
  EXPECT_EQ(quota_of("3:cpu:/docker/1234\n"), 5U);
}

TEST_F(CpuQuota, IsNoneWhereNothingCanBeRead) {
  EXPECT_EQ(os::cpu_quota(mount_, mount_ + "/missing"), UINT64_MAX);
  for (const char* membership : {"", "junk", "0::", "0::/gone\n"})
    EXPECT_EQ(quota_of(membership), UINT64_MAX);
  for (const char* text : {"", "max 100000\n", "100000\n", "100000 0\n", "0 100000\n"}) {
    write("/cpu.max", text);
    EXPECT_EQ(quota_of("0::/\n"), UINT64_MAX) << text;
  }
}

TEST(CoreCount, IsWithinTheQuota) {
  EXPECT_GE(os::core_count(), 1U);
  EXPECT_LE(os::core_count(), os::cpu_quota("/sys/fs/cgroup", "/proc/self/cgroup"));
}

#ifndef _WIN32
TEST(EnvironmentGuard, MendsAVariableThatWasCutWhereItLies) {
  setenv("OCL_TEST_LIST", "one:two", 1);
  {
    os::EnvironmentGuard guard;
    *std::strchr(std::getenv("OCL_TEST_LIST"), ':') = '\0';
  }
  EXPECT_EQ(environment("OCL_TEST_LIST"), "one:two");
  unsetenv("OCL_TEST_LIST");
}
#endif

}  // namespace
}  // namespace gocl
