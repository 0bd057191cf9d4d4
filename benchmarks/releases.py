"""Two releases each of real projects, from Debian's source packages and from npm."""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from neovain.syntax.languages import language_of

_SUITES = ("bookworm", "trixie")
_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"

# A bare name is a Debian source package; `name@old,new` is on npm.
TUNING = """
    ansible-core bash-completion catch2 cmake composer dracut git hugo junit5 keepass2
    libcommons-lang3-java nmap opentk phpunit prosody puppet-agent qbittorrent redis redmine
    roundcube rust-cargo rust-nix rust-syn rust-tokio spdlog sphinx swiftlang syncthing systemd
    testssl.sh tmux vim wordpress @rnmapbox/maps@10.1.40 @tanstack/react-router@1.50.0,1.130.0
    @trpc/server@10.45.0,11.4.0 @typespec/http-client-csharp@0.1.9 bootstrap@4.6.2,5.3.3
    com.cysharp.unitask@2.2.5 effect@3.0.0,3.17.0 expo-camera@15.0.0,17.0.0
    expo-modules-core@1.12.0,3.0.0 expo-video@1.2.0,3.0.0 mobx@6.0.0,6.13.0 open-props@1.5.0,1.7.16
    react-native-vision-camera@3.9.0,4.7.0 react-native-windows@0.68.0,0.75.0
    react-native@0.76.0,0.81.0 tldraw@2.4.0,3.15.0 zod@3.25.76,4.1.0
"""
HELD_OUT = """
    abseil ansible awesome bats cups curl dnlib dnsmasq docker.io etcd fish gh grub2 gtk-sharp3
    guava-libraries inkscape jekyll keepassxc kworkflow leveldb libuv1 libxml2 lighttpd log4net
    lua-penlight luarocks lucene9 maven neovim newtonsoft-json nginx openssh php-laravel-framework
    php-twig poppler prometheus protobuf pytest python-django rails restic rocksdb rsync ruby-rack
    rust-bat rust-chrono rust-hyper rust-image rust-nom rust-rayon rust-regex-automata rust-ripgrep
    rust-rustix rust-rustls rust-serde rust-serde-json rust-tracing sqlalchemy strace symfony
    tomcat10 util-linux vagrant xdg-utils yaml-cpp @blueprintjs/core@5.0.0,6.1.0
    @capacitor/ios@5.0.0,7.4.0 @patternfly/patternfly@5.4.0,6.3.0 @picocss/pico@1.5.10,2.1.1
    @reduxjs/toolkit@1.9.7,2.8.2 @stripe/stripe-react-native@0.35.0,0.50.0 @tiptap/core@2.2.0,3.0.1
    @wordpress/block-library@8.0.0,9.28.0 bulma@0.9.4,1.0.2 com.caffeine@1.1.11
    com.neuecc.unirx@7.1.0 detox@20.0.0,20.40.0 eslint@8.57.0,9.30.0 expo-audio@0.1.0,0.4.0
    expo-av@13.10.0,15.1.0 expo-dev-menu@6.1.0 expo-file-system@16.0.0,19.0.0
    expo-image@1.10.0,3.0.0 expo-notifications@0.28.0,0.32.0 expo-sqlite@13.0.0
    expo-updates@0.24.0,0.28.0 io.justtrack.justtrack-unity-sdk@8.0.0 katex@0.16.0,0.16.22
    kysely@0.27.0,0.28.0 lottie-ios@3.2.3,4.4.0 ra-core@4.16.0,5.10.0 ra-ui-materialui@4.16.0,5.10.0
    react-native-gesture-handler@2.14.0,2.28.0 react-native-iap@12.10.0,13.0.0
    react-native-paper@5.0.0,5.14.0 react-native-screens@3.29.0,4.16.0
    react-native-video@6.0.0,6.16.0 rxjs@7.0.0,7.8.1 three@0.160.0,0.179.0 viem@2.0.0,2.33.0
    webpack@5.80.0,5.100.0
"""


def fetched(project, cache):
    """The folders of a project's releases, oldest first."""
    name, _, versions = project.rpartition("@")
    folders = []
    for release in versions.split(",") if name else _SUITES:
        folder = cache / (name or project).replace("/", "-") / release
        if not folder.exists():
            folder.mkdir(parents=True)
            try:
                _fetch(project, release, cache, folder)
            except subprocess.CalledProcessError:
                print(f"left out, as it cannot be had: {project} {release}", file=sys.stderr)
        if any(folder.iterdir()):
            folders.append(folder)
    return folders


def _fetch(project, release, cache, folder):
    with tempfile.TemporaryDirectory() as downloads:
        if name := project.rpartition("@")[0]:
            output("npm", "pack", "--ignore-scripts", f"{name}@{release}", cwd=downloads)
        else:
            download_source(project, cache / "apt" / release, downloads)
        for pattern in ("*.tgz", "*.orig.tar.?z", "*.orig.tar.bz2"):
            for archive in Path(downloads).glob(pattern):
                _unpack(archive, folder)


def download_source(package, state, downloads):
    """With package lists of its own, so that the system's stay as they are."""
    settings = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none"}
    settings |= {"State::Lists": "lists", "Cache": "."}
    apt = ["apt-get", *(f"-oDir::{key}={state / path}" for key, path in settings.items())]
    if not state.exists():
        mirror = output("apt-get", "indextargets", "--format=$(REPO_URI)", "Label: Debian").split()[
            0
        ]
        (state / "lists/partial").mkdir(parents=True)
        source = f"deb-src [signed-by={_KEYRING}] {mirror} {state.name} main\n"
        (state / "sources.list").write_text(source)
        output(*apt, "update")
    output(*apt, "source", "--only-source", "--download-only", package, cwd=downloads)


def _unpack(archive, folder):
    """Only files with a language, and without the top folder, which names the version."""
    with tarfile.open(archive, "r|*") as tar:
        for member in tar:
            if member.isfile() and language_of(member.name, []):
                inner = member.replace(name=member.name.split("/", 1)[-1])
                tar.extract(inner, folder, filter="data")


def output(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout
