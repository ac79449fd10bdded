// A page opened as a file may not fetch anything. So it loads itself in a hidden frame, and that copy reports back.
(() => {
    const problem = document.getElementById('problem'), holder = document.getElementById('picture');
    const own = {version: holder.dataset.version, problem: problem.textContent};
    if (location.search.startsWith('?poll')) return parent.postMessage(own, '*');

    let shown;
    function show(state) {
        if (state.version === shown) return;
        shown = state.version;
        problem.textContent = state.problem;
        const isVideo = /\.(mp4|webm)$/i.test(holder.dataset.name);
        const picture = Object.assign(document.createElement(isVideo ? 'video' : 'img'),
                                      isVideo ? {autoplay: true, loop: true, muted: true} : {alt: holder.dataset.name});
        picture.addEventListener(isVideo ? 'loadeddata' : 'load', () => holder.replaceChildren(picture), {once: true});
        picture.src = `./${encodeURIComponent(holder.dataset.name)}?${shown}`;
    }

    const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), {hidden: true}));
    addEventListener('message', event => event.source === frame.contentWindow && show(event.data));
    setInterval(() => frame.contentWindow.location.replace(`${location.href.split(/[?#]/)[0]}?poll=${Date.now()}`), 400);
    show(own);
})();
