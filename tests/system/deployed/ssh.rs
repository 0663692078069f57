//! The guide's commands for guests, run with a real sshd, PAM and `su`.

use nuggets_tests::programs::{Ended, Program, root};
use std::process::Command;

/// Covers the machine's system folders with layers that go when the namespace does, and puts sshd
/// there as Debian installs it. `$1` is its unpacked package.
const PRIVATE_SYSTEM: &str = r#"
set -eu
mount -t tmpfs tmpfs /run
for folder in etc usr var; do
    mkdir -p /run/upper/$folder /run/work/$folder
    mount -t overlay overlay -o lowerdir=/$folder,upperdir=/run/upper/$folder,workdir=/run/work/$folder /$folder
done
cp -r "$1/etc" "$1/usr" /
cp /usr/share/openssh/sshd_config /etc/ssh
rm -f /etc/ssh/sshd_config.d/* /etc/ssh/ssh_host_*
ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/ssh_host_ed25519_key
ssh-keygen -q -t ed25519 -N '' -f /run/key
mkdir /run/sshd
id sshd || useradd --system sshd
useradd --no-create-home neighbour
printf '#!/bin/sh\necho "playing with $XDG_STATE_HOME"\n' >/usr/local/bin/nuggets
printf '#!/bin/sh\n' >/usr/local/bin/systemctl
chmod 755 /usr/local/bin/nuggets /usr/local/bin/systemctl
echo "ready $$"
cat
"#;

/// Changing users takes more than one user id, and so more than `unshare -r` gives.
fn as_root(program: &str) -> Command {
    let is_root = super::run("id -u") == "0\n";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", "LC_ALL=C", program]);
    command
}

/// A machine that has followed the guide. It has no network: each `ssh` starts its own sshd.
struct Machine {
    _holder: Program,
    id: String,
}

impl Machine {
    fn new() -> Self {
        let package = std::env::var("NUGGETS_SSHD").expect("run this through .ci/deployed");
        let mut command = as_root("unshare");
        command.args(["--mount", "--net", "sh", "-c", PRIVATE_SYSTEM, "sh", &package]);
        let holder = Program::spawn(&mut command);
        let said = holder.await_stdout("ready ");
        let id = said.split("ready ").nth(1).unwrap().trim().into();
        let machine = Self { _holder: holder, id };

        let guide = std::fs::read_to_string(root().join("docs/deploying.md")).unwrap();
        let section = guide.split("## Guests by ssh").nth(1).unwrap();
        let commands = section.split("```").nth(1).unwrap().strip_prefix("sh").unwrap();
        machine.run(commands).succeeded();
        machine
    }

    /// As root, at the top of the repository.
    fn run(&self, script: &str) -> Ended {
        let mut command = as_root("nsenter");
        command.args(["--mount", "--net", "--target", &self.id]);
        command.arg(format!("--wd={}", root().display())).args(["sh", "-ec", script]);
        let mut program = Program::spawn(&mut command);
        program.end_input();
        program.finish()
    }

    /// Whoever is asked for a password gives an empty one.
    fn ssh(&self, user: &str, method: &str) -> Ended {
        self.run(&format!(
            "SSH_ASKPASS=/bin/true SSH_ASKPASS_REQUIRE=force ssh -tt -F none -i /run/key \
             -o 'ProxyCommand /usr/sbin/sshd -i' -o IdentityAgent=none -o NumberOfPasswordPrompts=1 \
             -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null \
             -o PreferredAuthentications={method} {user}@here Ada"
        ))
    }
}

#[test]
#[ignore = "needs root, namespaces and sshd"]
fn sshd_admits_a_guest_with_any_key_or_none_and_nobody_else() {
    let machine = Machine::new();
    let with_key = machine.ssh("play", "publickey").succeeded().stdout;
    assert!(with_key.contains("playing with /var/lib/nuggets-guests/keys/"), "{with_key}");
    let without = machine.ssh("play", "keyboard-interactive").succeeded().stdout;
    assert!(without.contains("playing with /dev/null"), "{without}");

    let other = machine.ssh("neighbour", "publickey,keyboard-interactive,password");
    assert!(other.stderr.contains("Permission denied"), "{other:?}");
}

#[test]
#[ignore = "needs root, namespaces and sshd"]
fn a_local_user_can_become_the_guest_only_if_its_password_is_deleted() {
    let machine = Machine::new();
    let su = || {
        let as_neighbour = "setpriv --reuid neighbour --regid neighbour --clear-groups";
        machine.run(&format!("cd /; echo | {as_neighbour} su play")).stderr
    };
    assert!(su().contains("Authentication failure"), "{}", su());
    machine.run("passwd --delete play").succeeded();
    assert!(su().contains("Only Nuggets is played here"), "{}", su());
    machine.run("passwd --lock play").succeeded();
    assert!(su().contains("Authentication failure"), "{}", su());
    machine.ssh("play", "keyboard-interactive").succeeded();
}

/// Before OpenSSH 10.0, `DisableForwarding` leaves out X11 and the agent.
#[test]
#[ignore = "needs root, namespaces and sshd"]
fn each_kind_of_forwarding_is_off_for_guests_and_as_it_was_for_others() {
    let machine = Machine::new();
    let settings = |user: &str| machine.run(&format!("sshd -T -C user={user}")).succeeded().stdout;
    let (guest, other) = (settings("play"), settings("neighbour"));
    for (setting, for_guests, for_others) in [
        ("disableforwarding", "yes", "no"),
        ("x11forwarding", "no", "yes"),
        ("allowagentforwarding", "no", "yes"),
    ] {
        assert!(guest.contains(&format!("\n{setting} {for_guests}\n")), "{setting}");
        assert!(other.contains(&format!("\n{setting} {for_others}\n")), "{setting}");
    }
}
